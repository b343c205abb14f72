rule export:
    """A hub's model as ONNX, for its repair."""
    output:
        network=WORK / "exported.onnx",
    log:
        LOGS / "export.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=6000,
        runtime=30,
    params:
        job=lambda w: params(w, "export", "size", "framing", **plan(w).pinned([plan(w).models.baseline])),
    script:
        "../scripts/export.py"


rule repair:
    """Fit a router, filters and experts to the user's network, and put them into one file with it."""
    input:
        manifest=rules.index.output.manifest,
        facts=rules.index.output.facts,
        field=lambda w: field_reading(plan(w)),
        exported=lambda w: of(plan(w), rules.export.output.network if plan(w).exported else []),
    output:
        network=OUT / REPAIRED_FILE,
        description=WORK / "repair.json",
        tables=directory(WORK / "tables/repair"),
    log:
        LOGS / "repair.log",
    conda:
        ENVIRONMENT
    threads: lambda w: min(plan(w).threads, 4)
    resources:
        mem_mb=lambda w, threads: 2000 + 4000 * threads,
        runtime=480,
        gpu=lambda w: plan(w).gpus,
    params:
        job=lambda w: params(
            w,
            "repair",
            *("modes", "seed", "framing", "size", "imagenet_c_framing", "blocks", "repair_images"),
            *("model.resize_blocks", "model.device", "model.probe"),
            modes=plan(w).settings.degraded_modes,
            **plan(w).pinned([plan(w).models.baseline]),
        ),
    script:
        "../scripts/repair.py"
