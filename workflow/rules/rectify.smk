rule rectify:
    """What fixed and tuned rectifiers gain for one subject, alone and with adaptation."""
    input:
        manifest=rules.index.output.manifest,
        folds=rules.folds.output.folds,
        votes=lambda w: [] if w.subject.isdigit() else votes_of(plan(w), [w.subject.split(".")]),
        predictions=lambda w: predictions_of(w) if w.subject.isdigit() else [],
    output:
        tables=directory(WORK / "tables/rectify/{subject}"),
    log:
        LOGS / "rectify/{subject}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(50),
        runtime=minutes(1),
    params:
        job=lambda w: params(
            w,
            "rectify",
            "modes",
            "positive",
            "blocks",
            "weights",
            "thresholds",
            "model.rectify",
            columns=columns_of(w),
        ),
    script:
        "../scripts/rectify.py"
