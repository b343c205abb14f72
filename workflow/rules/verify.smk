rule verify:
    """The verdicts and the paper's four tests, for one feature and classifier."""
    input:
        manifest=rules.index.output.manifest,
        votes=rules.predict.output.votes,
    output:
        tables=directory(WORK / "tables/verify/{feature}/{classifier}"),
    log:
        LOGS / "verify/{feature}/{classifier}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(50),
        runtime=minutes(1),
    params:
        settings=lambda w: plan(w).params(
            "verify", "modes", "positive", "blocks", "weights", "seed", "verify"
        ),
    script:
        "../scripts/verify.py"


rule judge:
    """Verdicts and failures of the user's model, or else of the recommended one."""
    input:
        manifest=rules.index.output.manifest,
        votes=judged_votes,
    output:
        tables=directory(WORK / "tables/judge"),
    log:
        LOGS / "judge.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(50),
        runtime=minutes(1),
    params:
        settings=lambda w: plan(w).params(
            "judge", "modes", "positive", "blocks", "weights", "seed", "verify", judged=plan(w).judged
        ),
    script:
        "../scripts/judge.py"


rule relate:
    """How often each classifier breaks the label-free relations."""
    input:
        manifest=rules.index.output.manifest,
        votes=lambda w: per_pair(plan(w), rules.predict.output.votes, plan(w).related),
    output:
        tables=directory(WORK / "tables/relate"),
    log:
        LOGS / "relate.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(50),
        runtime=minutes(1),
    params:
        settings=lambda w: plan(w).params("relate", "relations", pairs=plan(w).related),
    script:
        "../scripts/relate.py"


rule faults:
    """Seed faults into the recommended pipeline, and see which are found."""
    input:
        manifest=rules.index.output.manifest,
        choice=rules.ship.output.choice,
        images=per_shard(rules.degrade.output.images),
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
        settings=lambda w: plan(w).params(
            "faults",
            "positive",
            "blocks",
            "weights",
            "seed",
            "verify",
            "folds",
            "faults",
            "check.auc",
            **plan(w).candidate_parts,
        ),
    script:
        "../scripts/faults.py"


rule shortcut:
    """Score a baseline that sees only size and colour."""
    input:
        manifest=rules.index.output.manifest,
        folds=rules.folds.output.folds,
        images=per_shard(rules.degrade.output.images),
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
        settings=lambda w: plan(w).params("shortcut", "seed"),
    script:
        "../scripts/shortcut.py"
