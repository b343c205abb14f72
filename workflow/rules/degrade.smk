rule degrade:
    """Frame the images of a shard, at every level of every mode."""
    input:
        manifest=rules.index.output.manifest,
        facts=rules.index.output.facts,
    output:
        images=WORK / "degraded/{shard}.npz",
    log:
        LOGS / "degrade/{shard}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=2000,
        runtime=60,
    params:
        settings=lambda w: plan(w).params(
            "degrade",
            "modes",
            "framing",
            "size",
            "relations",
            "seed",
            shards=len(plan(w).shards),
            **plan(w).custom_modes,
        ),
    script:
        "../scripts/degrade.py"
