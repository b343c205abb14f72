rule adapt:
    """The experiments of Gadermayr and Uhl, for one feature and classifier."""
    input:
        manifest=rules.index.output.manifest,
        folds=rules.folds.output.folds,
        features=own_features,
        measures=per_shard(rules.measure.output.measures),
    output:
        tables=directory(WORK / "tables/adapt/{feature}/{classifier}"),
    log:
        LOGS / "adapt/{feature}/{classifier}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(100),
        runtime=minutes(20),
    params:
        settings=lambda w: plan(w).params(
            "adapt",
            "modes",
            "seed",
            "positive",
            "adaptive.bins",
            "adaptive.overlaps",
            "adaptive.level_counts",
            classifiers=[w.classifier],
        ),
    script:
        "../scripts/adapt.py"


rule calibrate:
    """How each measure follows the true level."""
    input:
        measures=per_shard(rules.measure.output.measures),
    output:
        tables=directory(WORK / "tables/calibrate"),
    log:
        LOGS / "calibrate.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(50),
        runtime=minutes(1),
    params:
        settings=lambda w: plan(w).params("calibrate", "modes"),
    script:
        "../scripts/calibrate.py"
