rule degrade:
    """The pictures of one mode, for the images of a shard. Only pipelines that are fitted need them on disk."""
    input:
        manifest=rules.index.output.manifest,
        facts=rules.index.output.facts,
        originals=framed_originals,
        field=lambda w: field_reading(plan(w), [w.mode]),
    output:
        pictures=WORK / "degraded/{mode}/{shard}.npz",
    log:
        LOGS / "degrade/{mode}/{shard}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=2000,
        runtime=60,
    params:
        job=lambda w: params(
            w, "degrade", "seed", modes=[w.mode], frame=plan(w).frame, shards=len(plan(w).shards)
        ),
    script:
        "../scripts/degrade.py"
