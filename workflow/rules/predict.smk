rule predict:
    """Fit one pipeline in one mode: in outer and inner folds, and for the experiments of Gadermayr and Uhl."""
    input:
        manifest=rules.index.output.manifest,
        folds=rules.folds.output.folds,
        features=lambda w: feature_shards(plan(w), [w.feature], ["clean", w.mode]),
        measures=lambda w: shards(plan(w), rules.measure.output.measures, ["clean", w.mode]),
    output:
        predictions=WORK / "predictions/{feature}.{classifier}/{mode}.npz",
        votes=WORK / "votes/{feature}/{classifier}/{mode}.npz",
        tables=directory(WORK / "tables/predict/{feature}/{classifier}/{mode}"),
    log:
        LOGS / "predict/{feature}/{classifier}/{mode}.log",
    priority: EARLY
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(400),
        runtime=minutes(40),
    params:
        job=lambda w: params(
            w,
            "predict",
            "seed",
            "positive",
            "adaptive",
            "tuning.train_on_blocks",
            classifiers=[w.classifier],
            modes=[w.mode],
            measure=measure_of(w),
            reported=(w.feature, w.classifier) in plan(w).pairs,
        ),
    script:
        "../scripts/predict.py"


rule ask:
    """Stream a shard through the user's models, in one mode or in all."""
    input:
        manifest=rules.index.output.manifest,
        facts=rules.index.output.facts,
        repaired=repaired_network,
    output:
        records=WORK / "answers/{mode}/{shard}.npz",
    log:
        LOGS / "ask/{mode}/{shard}.log",
    priority: lambda w: 10 + is_first_asking(w)  # A model that is unfit or unsteady should fail early.
    conda:
        ENVIRONMENT
    threads: lambda w: plan(w).threads
    resources:
        mem_mb=4000,
        runtime=240,
        gpu=lambda w: plan(w).gpus,
    params:
        job=lambda w: params(
            w,
            "ask",
            *ASKING,
            "model.rectify",
            *["model.probe"] * is_first_asking(w),
            first=is_first_asking(w),
            modes=plan(w).askings[w.mode],
            asked=plan(w).askings[w.mode],
            features=plan(w).settings.custom.features,
            models=plan(w).models,
            shards=len(plan(w).shards),
        ),
    script:
        "../scripts/ask.py"
