rule calibrate:
    """How each measure follows the true level."""
    input:
        measures=all_measures,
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
        job=lambda w: params(w, "calibrate", "modes"),
    script:
        "../scripts/calibrate.py"


rule adapt:
    """The experiments of Gadermayr and Uhl, for one pipeline in every mode."""
    input:
        manifest=rules.index.output.manifest,
        folds=rules.folds.output.folds,
        features=lambda w: feature_shards(plan(w), [w.feature], plan(w).settings.modes),
        measures=all_measures,
    output:
        tables=directory(WORK / "tables/adapt/{feature}/{classifier}"),
    log:
        LOGS / "adapt/{feature}/{classifier}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(400),
        runtime=minutes(100),
    params:
        job=lambda w: params(
            w,
            "adapt",
            *("modes", "seed", "positive", "adaptive"),
            classifiers=[w.classifier],
            measures=measures_of(plan(w), plan(w).settings.modes),
        ),
    script:
        "../scripts/adapt.py"


rule extract_layouts:
    """One feature of clean images, for every layout of blocks in Study 2 of Xu et al."""
    input:
        pictures=WORK / "degraded/clean/{shard}.npz",
    output:
        features=WORK / "layouts/{feature}/{shard}.npz",
    log:
        LOGS / "extract_layouts/{feature}/{shard}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=2000,
        runtime=120,
    params:
        job=lambda w: params(w, "extract_layouts", "blocks", features=[w.feature]),
    script:
        "../scripts/extract_layouts.py"


rule study_votes:
    """The repeated cross-validation behind Study 2."""
    input:
        manifest=rules.index.output.manifest,
        features=lambda w: of(
            plan(w),
            rules.extract_layouts.output.features,
            feature=parts_of([w.feature]),
            shard=plan(w).shards,
        ),
    output:
        votes=WORK / "study/{feature}/{classifier}.npz",
    log:
        LOGS / "study_votes/{feature}/{classifier}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(200),
        runtime=minutes(20),
    params:
        job=lambda w: params(
            w,
            "study_votes",
            "positive",
            "folds",
            "seed",
            "study.runs",
            "study.analysis_runs",
            "study.trees",
            classifiers=[w.classifier],
            shards=len(plan(w).shards),
        ),
    script:
        "../scripts/study_votes.py"


rule study:
    """Study 2, the analysis of changes, and the sweeps over thresholds and masks."""
    input:
        manifest=rules.index.output.manifest,
        votes=lambda w: per_pair(plan(w), rules.study_votes.output.votes, plan(w).pairs),
    output:
        tables=directory(WORK / "tables/study"),
    log:
        LOGS / "study.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(50),
        runtime=minutes(1),
    params:
        job=lambda w: params(
            w,
            "study",
            "positive",
            "blocks",
            "weights",
            "thresholds",
            "study.runs",
            "study.analysis_trees",
            pairs=plan(w).pairs,
        ),
    script:
        "../scripts/study.py"


rule compare:
    """Score the best that the papers offer beside the recommended model, on the same outer folds."""
    input:
        manifest=rules.index.output.manifest,
        folds=rules.folds.output.folds,
        votes=lambda w: votes_of(plan(w), plan(w).pairs),
        shipped=rules.ship.output.predictions,
        choice=rules.ship.output.choice,
    output:
        tables=directory(WORK / "tables/compare"),
    log:
        LOGS / "compare.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(100),
        runtime=minutes(1),
    params:
        job=lambda w: params(
            w,
            "compare",
            "modes",
            "positive",
            "blocks",
            "weights",
            "thresholds",
            pairs=[pair for pair in plan(w).candidates if pair in plan(w).pairs],
        ),
    script:
        "../scripts/compare.py"
