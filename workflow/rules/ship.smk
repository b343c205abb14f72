rule ship:
    """Choose one model for all modes, score the choice, and refit it on all the data."""
    input:
        manifest=rules.index.output.manifest,
        folds=rules.folds.output.folds,
        facts=rules.index.output.facts,
        votes=lambda w: votes_of(plan(w), plan(w).candidates),
        features=lambda w: feature_shards(plan(w), plan(w).parts, plan(w).settings.modes),
        measures=lambda w: all_measures(w) if plan(w).pairs else [],
        field=lambda w: field_reading(plan(w)),
    output:
        model=OUT / "model.eyechart",  # If it can be exported, model.onnx appears beside it.
        fold_models=directory(WORK / "fold_models"),
        choice=WORK / "choice.json",
        predictions=WORK / "predictions/recommended.npz",
        maps=WORK / "maps.npz",
        tables=directory(WORK / "tables/ship"),
    log:
        LOGS / "ship.log",
    conda:
        ENVIRONMENT
    threads: lambda w: plan(w).threads
    resources:
        mem_mb=lambda w, threads: 4000 + (400 + 200 * threads) * plan(w).images // 1000,
        runtime=minutes(60),
        gpu=lambda w: plan(w).feature_gpus(plan(w).local_features),
    params:
        job=lambda w: params(
            w,
            "ship",
            "modes",
            "seed",
            "folds",
            "repeats",
            "tuning.images",
            "positive",
            "relations",
            "blocks",
            "block_levels",
            "adaptive.candidates",
            "tuning.train_on_blocks",
            "unknown",
            "local",
            modes=plan(w).settings.modes,
            features=[*plan(w).parts, *plan(w).local_features],
            local_features=plan(w).local_features,
            classifiers=[pair.classifier for pair in plan(w).candidates],
            pairs=plan(w).candidates,
            frame=plan(w).frame,
        ),
    script:
        "../scripts/ship.py"
