rule verify:
    """Evaluate the pipelines: their verdicts and label-free relations, and where the recommended one breaks."""
    input:
        manifest=rules.index.output.manifest,
        predictions=lambda w: per_pair(
            plan(w), rules.predict.output.predictions, plan(w).pairs, mode=plan(w).settings.modes
        ),
        shipped=rules.ship.output.predictions,
    output:
        tables=directory(WORK / "tables/verify"),
    log:
        LOGS / "verify.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(100),
        runtime=minutes(5),
    params:
        job=lambda w: params(
            w, "verify", *VERIFYING, modes=plan(w).settings.modes, pairs=plan(w).pairs, judged=plan(w).judged
        ),
    script:
        "../scripts/verify.py"


rule verify_models:
    """Read the answers of the user's models, rectify and evaluate them, and hold them against the baseline."""
    input:
        manifest=rules.index.output.manifest,
        facts=rules.index.output.facts,
        records=lambda w: shards(plan(w), rules.ask.output.records, plan(w).askings),
    output:
        tables=directory(WORK / "tables/models"),
        cards=WORK / "cards.json",
    log:
        LOGS / "verify_models.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=4000,
        runtime=minutes(5),
        gpu=lambda w: plan(w).gpus if plan(w).settings.model.device == "gpu" else 0,
    params:
        job=lambda w: params(
            w,
            "verify_models",
            *ASKING,
            *VERIFYING,
            *("thresholds", "model.rectify", "folds", "repeats", "tuning.images"),
            modes=plan(w).settings.modes,
            features=plan(w).settings.custom.features,
            models=plan(w).models,
            baseline=plan(w).roster.baseline,
        ),
    script:
        "../scripts/verify_models.py"


rule faults:
    """Seed faults into the recommended pipeline, and see which are found."""
    input:
        manifest=rules.index.output.manifest,
        choice=rules.ship.output.choice,
        originals=clean_pictures,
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
    """Score a classifier that sees only size and colour, beside the recommended one."""
    input:
        manifest=rules.index.output.manifest,
        folds=rules.folds.output.folds,
        originals=clean_pictures,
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
        job=lambda w: params(w, "shortcut", "seed"),
    script:
        "../scripts/shortcut.py"
