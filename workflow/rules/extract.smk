rule extract:
    """One feature of a shard's pictures and of their blocks."""
    input:
        pictures=rules.degrade.output.pictures,
    output:
        features=WORK / "features/{feature}/{mode}/{shard}.npz",
    log:
        LOGS / "extract/{feature}/{mode}/{shard}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=2000,
        runtime=120,
        gpu=lambda w: plan(w).feature_gpus([w.feature]),
    params:
        job=lambda w: params(w, "extract", "blocks", "block_levels", features=[w.feature]),
    script:
        "../scripts/extract.py"


rule measure:
    """How blurred, noisy and coarse each picture of a shard is."""
    input:
        pictures=rules.degrade.output.pictures,
    output:
        measures=WORK / "measures/{mode}/{shard}.npz",
    log:
        LOGS / "measure/{mode}/{shard}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=2000,
        runtime=60,
    params:
        job=lambda w: params(w, "measure"),
    script:
        "../scripts/measure.py"
