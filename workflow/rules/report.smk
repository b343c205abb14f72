rule summarise:
    """The answers for machines, and whether the check passes."""
    input:
        facts=rules.index.output.facts,
        tables=WORK / "tables/all",
        cards=per_model(rules.answers.output.card),
        choice=lambda w: of(plan(w), rules.ship.output.choice if plan(w).pairs else []),
        repair=lambda w: of(plan(w), rules.repair.output.description if plan(w).repaired else []),
    output:
        summary=OUT / "summary.json",
    log:
        LOGS / "summarise.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=2000,
        runtime=30,
    params:
        job=lambda w: params(
            w,
            "summarise",
            config=plan(w).settings.model_dump(),
            baseline=plan(w).roster.baseline,
            frame=plan(w).frame,
            notes=plan(w).notes,
            skipped=plan(w).listing.skipped if plan(w).listing else {},
        ),
    script:
        "../scripts/summarise.py"


rule publish:
    """The report: one self-contained page."""
    input:
        summary=rules.summarise.output.summary,
        tables=WORK / "tables/all",
        examples=rules.examples.output.examples,
        figures=lambda w: [plan(w).folder / f"figures/{name}.png" for name in figures_for(plan(w).traits)],
        captions=lambda w: [CAPTIONS / f"{name}.rst" for name in figures_for(plan(w).traits)],
    output:
        report=OUT / "report.html",
    log:
        LOGS / "publish.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=2000,
        runtime=30,
    params:
        job=lambda w: params(w, "publish"),
    script:
        "../scripts/publish.py"
