rule verify:
    """Evaluate every subject, hold the user's models against the baseline, and look for a shortcut."""
    input:
        manifest=rules.index.output.manifest,
        facts=rules.index.output.facts,
        field=lambda w: field_reading(plan(w)),
        records=lambda w: shards(
            plan(w), rules.ask.output.records, plan(w).askings if plan(w).models.tested else []
        ),
        predictions=lambda w: per_pair(
            plan(w), rules.predict.output.predictions, plan(w).pairs, mode=plan(w).settings.modes
        ),
        shipped=lambda w: if_shipping(plan(w), rules.ship.output.predictions),
        fold_models=lambda w: if_shipping(plan(w), rules.ship.output.fold_models),
        choice=lambda w: if_shipping(plan(w), rules.ship.output.choice),
        originals=lambda w: (
            clean_pictures(w)
            if plan(w).pairs and not plan(w).models.tested and plan(w).frame.framing != "crop"
            else []
        ),
    output:
        tables=directory(WORK / "tables/verify"),
        cards=WORK / "cards.json",
    log:
        LOGS / "verify.log",
    conda:
        ENVIRONMENT
    threads: lambda w: plan(w).threads if plan(w).models.tested else 1
    resources:
        mem_mb=lambda w: 4000 + 100 * plan(w).images // 1000,
        runtime=lambda w: 120 + 10 * plan(w).images // 1000,
        gpu=lambda w: plan(w).gpus if plan(w).models.tested else plan(w).feature_gpus(plan(w).named_parts),
    params:
        job=lambda w: params(
            w,
            "verify",
            *ASKING,
            *("modes", "positive", "weights", "verify", "folds", "repeats", "tuning.images"),
            *("thresholds", "model.rectify") * bool(plan(w).models.tested),
            modes=plan(w).settings.modes,
            features=plan(w).settings.custom.features,
            pairs=plan(w).pairs,
            frame=plan(w).frame,
            **plan(w).pinned(plan(w).models),
        ),
    script:
        "../scripts/verify.py"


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
        gpu=lambda w: plan(w).feature_gpus(plan(w).parts),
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
            "repair",
            features=plan(w).parts,
            classifiers=[pair.classifier for pair in plan(w).candidates],
        ),
    script:
        "../scripts/faults.py"
