rule verify:
    """Evaluate one subject: where it breaks, its verdicts and its label-free relations."""
    input:
        manifest=rules.index.output.manifest,
        predictions=predictions_of,
    output:
        tables=directory(WORK / "tables/verify/{subject}"),
    log:
        LOGS / "verify/{subject}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(50),
        runtime=minutes(1),
    params:
        job=lambda w: params(
            w,
            "verify",
            "modes",
            "positive",
            "blocks",
            "weights",
            "seed",
            "verify",
            modes=plan(w).settings.modes,
            columns=columns_of(w),
            judged=plan(w).subjects[w.subject]["model"] in plan(w).judged,
        ),
    script:
        "../scripts/verify.py"


rule differ:
    """Hold each model against the baseline."""
    input:
        manifest=rules.index.output.manifest,
        predictions=per_model(rules.answers.output.predictions),
    output:
        tables=directory(WORK / "tables/differ"),
    log:
        LOGS / "differ.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(50),
        runtime=minutes(1),
    params:
        job=lambda w: params(
            w, "differ", "modes", "verify.alpha", names=plan(w).judged, baseline=plan(w).roster.baseline
        ),
    script:
        "../scripts/differ.py"


rule faults:
    """Seed faults into the recommended pipeline, and see which are found."""
    input:
        manifest=rules.index.output.manifest,
        choice=rules.ship.output.choice,
        originals=lambda w: shards(plan(w), rules.degrade.output.pictures, ["clean"]),
    output:
        tables=directory(WORK / "tables/faults"),
    log:
        LOGS / "faults.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=2000,
        runtime=120,
    params:
        job=lambda w: params(
            w,
            "faults",
            "positive",
            "blocks",
            "weights",
            "seed",
            "verify",
            "folds",
            "faults",
            "check",
            features=plan(w).parts,
            classifiers=[pair.classifier for pair in plan(w).candidates],
        ),
    script:
        "../scripts/faults.py"


rule shortcut:
    """Score a baseline that sees only size and colour."""
    input:
        manifest=rules.index.output.manifest,
        facts=rules.index.output.facts,
        folds=rules.folds.output.folds,
        cards=per_model(rules.answers.output.card),
    output:
        tables=directory(WORK / "tables/shortcut"),
    log:
        LOGS / "shortcut.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(50),
        runtime=minutes(1),
    params:
        job=lambda w: params(w, "shortcut", "seed", frame=plan(w).frame),
    script:
        "../scripts/shortcut.py"
