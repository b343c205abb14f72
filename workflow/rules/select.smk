rule compare:
    """Score the selections `plain`, `papers` and `recommended` on the same outer folds."""
    input:
        manifest=rules.index.output.manifest,
        folds=rules.folds.output.folds,
        votes=candidate_votes,
    output:
        tables=directory(WORK / "tables/compare"),
    log:
        LOGS / "compare.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(100),
        runtime=minutes(1),
    params:
        settings=lambda w: plan(w).params(
            "compare",
            "modes",
            "positive",
            "blocks",
            "weights",
            "thresholds",
            pairs=plan(w).candidates,
            configured=plan(w).pairs,
        ),
    script:
        "../scripts/compare.py"


rule ship:
    """Choose one pipeline for all modes, score the choice, and refit it on all the data."""
    input:
        manifest=rules.index.output.manifest,
        folds=rules.folds.output.folds,
        facts=rules.index.output.facts,
        votes=candidate_votes,
        features=lambda w: feature_shards(plan(w), plan(w).parts),
        measures=per_shard(rules.measure.output.measures),
    output:
        model=OUT / "model.eyechart",
        choice=WORK / "choice.json",
        votes=WORK / "votes/recommended/recommended.npz",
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
        settings=lambda w: plan(w).params(
            "ship",
            "modes",
            "seed",
            "positive",
            "relations",
            "framing",
            "size",
            "blocks",
            "block_levels",
            "adaptive.candidates",
            "tuning.train_on_blocks",
            pairs=plan(w).candidates,
            parts=plan(w).parts,
            **plan(w).candidate_parts,
        ),
    script:
        "../scripts/ship.py"


ruleorder: ship > predict
