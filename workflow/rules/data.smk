rule download:
    """Fetch a public data set."""
    output:
        images=directory(WORK / "downloaded"),
    log:
        LOGS / "download.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1500,
        runtime=240,
    params:
        job=lambda w: params(w, "download", "download", "mirror", "per_class"),
    script:
        "../scripts/download.py"


rule generate:
    """Draw seeded textures or markers."""
    output:
        images=directory(WORK / "generated"),
    log:
        LOGS / "generate.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1500,
        runtime=minutes(2),
    params:
        job=lambda w: params(w, "generate", "generate", "seed"),
    script:
        "../scripts/generate.py"


rule index:
    """Decode every image, and list it with its class and source."""
    input:
        images=lambda w: [
            *of(plan(w), rules.download.output.images if plan(w).settings.download else []),
            *of(plan(w), rules.generate.output.images if plan(w).settings.generate else []),
        ],
    output:
        sheet=OUT / "manifest.csv",
        manifest=WORK / "manifest.parquet",
        facts=WORK / "facts.json",
    log:
        LOGS / "index.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(50),
        runtime=minutes(10),
    params:
        job=lambda w: params(
            w,
            "index",
            "path",
            "sample",
            "seed",
            "kylberg_names",
            "look_alikes",
            "group_pattern",
            "distinct_pattern",
            "intensity",
            "columns",
            "class_depth",
            "good",
            "defective",
            "repair",
            *["repair_images"] * plan(w).settings.repair,
            fitting=bool(plan(w).ships and plan(w).settings.sample),
            least_defects=plan(w).least_defects,
            fingerprints=plan(w).files,
        ),
    script:
        "../scripts/index.py"


rule folds:
    """Deal the sources into outer and inner folds."""
    input:
        manifest=rules.index.output.manifest,
    output:
        folds=WORK / "folds.npz",
    log:
        LOGS / "folds.log",
    priority: 20  # Classes that are too small should fail before the long work.
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(50),
        runtime=minutes(1),
    params:
        job=lambda w: params(
            w,
            "folds",
            "folds",
            "repeats",
            "seed",
            "tuning.images",
            "positive",
            "path",
            needed_folds=plan(w).needed_folds,
        ),
    script:
        "../scripts/folds.py"
