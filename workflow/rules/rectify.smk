rule rectify:
    """What fixed and tuned rectifiers gain for each pipeline, alone and with adaptation."""
    input:
        manifest=rules.index.output.manifest,
        folds=rules.folds.output.folds,
        votes=lambda w: votes_of(plan(w), plan(w).pairs),
    output:
        tables=directory(WORK / "tables/rectify"),
    log:
        LOGS / "rectify.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(50),
        runtime=minutes(10),
    params:
        job=lambda w: params(
            w, "rectify", "modes", "positive", "blocks", "weights", "thresholds", pairs=plan(w).pairs
        ),
    script:
        "../scripts/rectify.py"
