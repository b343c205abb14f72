rule predict:
    """Out-of-fold votes on images and blocks, plain and adapted, in outer and inner folds."""
    input:
        manifest=rules.index.output.manifest,
        folds=rules.folds.output.folds,
        features=own_features,
        measures=per_shard(rules.measure.output.measures),
    output:
        votes=WORK / "votes/{feature}/{classifier}.npz",
    log:
        LOGS / "predict/{feature}/{classifier}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(400),
        runtime=minutes(20),
    params:
        settings=lambda w: plan(w).params(
            "predict",
            "modes",
            "seed",
            "positive",
            "relations",
            "adaptive.candidates",
            "tuning.train_on_blocks",
            classifiers=[w.classifier],
        ),
    script:
        "../scripts/predict.py"


rule ask:
    """Put a shard through the user's model."""
    input:
        facts=rules.index.output.facts,
        images=rules.degrade.output.images,
    output:
        answers=WORK / "answers/{shard}.npz",
    log:
        LOGS / "ask/{shard}.log",
    priority: 10  # A model that does not fit the data should fail early.
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=4000,
        runtime=240,
    params:
        settings=lambda w: plan(w).params(
            "ask", "model", "blocks", "size", file=fingerprint(plan(w).settings["model"]["path"])
        ),
    script:
        "../scripts/ask.py"


rule answers:
    """Keep the model's answers like any classifier's votes."""
    input:
        folds=rules.folds.output.folds,
        answers=per_shard(rules.ask.output.answers),
    output:
        votes=WORK / "votes/model/model.npz",
    log:
        LOGS / "answers.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(50),
        runtime=minutes(1),
    params:
        settings=lambda w: plan(w).params("answers", "modes", "relations"),
    script:
        "../scripts/answers.py"


ruleorder: answers > predict
