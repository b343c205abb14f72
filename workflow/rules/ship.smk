rule ship:
    """Choose one pipeline for all modes, score the choice, and refit it on all the data."""
    input:
        manifest=rules.index.output.manifest,
        folds=rules.folds.output.folds,
        facts=rules.index.output.facts,
        votes=lambda w: votes_of(plan(w), plan(w).candidates),
        features=lambda w: feature_shards(plan(w), plan(w).parts, plan(w).settings.modes),
        measures=all_measures,
    output:
        model=OUT / "model.eyechart",
        fold_models=directory(WORK / "fold_models"),
        choice=WORK / "choice.json",
        predictions=WORK / "predictions/recommended.npz",
        tables=directory(WORK / "tables/ship"),
    log:
        LOGS / "ship.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(600),
        runtime=minutes(20),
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
            modes=plan(w).settings.modes,
            features=plan(w).parts,
            classifiers=[pair.classifier for pair in plan(w).candidates],
            pairs=plan(w).candidates,
            frame=plan(w).frame,
        ),
    script:
        "../scripts/ship.py"
