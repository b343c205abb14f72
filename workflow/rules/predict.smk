rule predict:
    """Fit one pipeline in one mode: in outer and inner folds."""
    input:
        manifest=rules.index.output.manifest,
        folds=rules.folds.output.folds,
        features=lambda w: feature_shards(plan(w), [w.feature], ["clean", w.mode]),
        measures=lambda w: shards(plan(w), rules.measure.output.measures, ["clean", w.mode]),
    output:
        predictions=WORK / "predictions/{feature}.{classifier}/{mode}.npz",
        votes=WORK / "votes/{feature}/{classifier}/{mode}.npz",
    log:
        LOGS / "predict/{feature}/{classifier}/{mode}.log",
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
            "adaptive.candidates",
            "tuning.train_on_blocks",
            classifiers=[w.classifier],
            modes=[w.mode],
            measures=measures_of(plan(w), [w.mode]),
            compared=(w.feature, w.classifier) in plan(w).pairs,
        ),
    script:
        "../scripts/predict.py"


rule ask:
    """Stream a shard through the user's models, in one mode or in all."""
    input:
        manifest=rules.index.output.manifest,
        facts=rules.index.output.facts,
        repaired=repaired_network,
        field=lambda w: field_reading(plan(w), plan(w).askings[w.mode]),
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
            screen=is_first_asking(w),
            modes=plan(w).askings[w.mode],
            asked=plan(w).askings[w.mode],
            features=plan(w).settings.custom.features,
            shards=len(plan(w).shards),
            **plan(w).pinned(plan(w).models),
        ),
    script:
        "../scripts/ask.py"
