rule rectify:
    """What fixed and tuned rectifiers gain, alone and with adaptation."""
    input:
        manifest=rules.index.output.manifest,
        folds=rules.folds.output.folds,
        votes=rules.predict.output.votes,
    output:
        tables=directory(WORK / "tables/rectify/{feature}/{classifier}"),
    log:
        LOGS / "rectify/{feature}/{classifier}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(50),
        runtime=minutes(1),
    params:
        settings=lambda w: plan(w).params("rectify", "modes", "positive", "blocks", "weights", "thresholds"),
    script:
        "../scripts/rectify.py"


rule study_votes:
    """The repeated cross-validation behind Study 2 of Xu et al."""
    input:
        manifest=rules.index.output.manifest,
        features=lambda w: feature_shards(plan(w), [w.feature], rules.extract_layouts.output.features),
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
        settings=lambda w: plan(w).params(
            "study_votes",
            "positive",
            "folds",
            "seed",
            "study.runs",
            "study.analysis_runs",
            "study.trees",
            shards=len(plan(w).shards),
            classifiers=[w.classifier],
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
        settings=lambda w: plan(w).params(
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
