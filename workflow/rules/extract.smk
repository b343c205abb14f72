rule extract:
    """One feature of a shard's images and of their blocks."""
    input:
        images=rules.degrade.output.images,
    output:
        features=WORK / "features/{feature}/{shard}.npz",
    log:
        LOGS / "extract/{feature}/{shard}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=2000,
        runtime=120,
    params:
        settings=lambda w: plan(w).params("extract", "blocks", "block_levels", features=[w.feature]),
    script:
        "../scripts/extract.py"


rule measure:
    """How blurred, noisy and coarse each image of a shard is."""
    input:
        images=rules.degrade.output.images,
    output:
        measures=WORK / "measures/{shard}.npz",
    log:
        LOGS / "measure/{shard}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=2000,
        runtime=60,
    params:
        settings=lambda w: plan(w).params(
            "measure",
        ),
    script:
        "../scripts/measure.py"


rule extract_layouts:
    """One feature of clean images, for every layout of blocks in Study 2."""
    input:
        images=rules.degrade.output.images,
    output:
        features=WORK / "layouts/{feature}/{shard}.npz",
    log:
        LOGS / "extract_layouts/{feature}/{shard}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=2000,
        runtime=120,
    params:
        settings=lambda w: plan(w).params("extract_layouts", "blocks", features=[w.feature]),
    script:
        "../scripts/extract_layouts.py"
