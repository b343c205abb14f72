rule publish:
    """The report as one page, and its answers for machines, for a pull request and for CI."""
    input:
        facts=rules.index.output.facts,
        tables=WORK / "tables/all",
        examples=WORK / "examples.npz",
        cards=rules.verify.output.cards,
        field=lambda w: field_reading(plan(w)),
        choice=lambda w: if_shipping(plan(w), rules.ship.output.choice),
        repair=lambda w: of(plan(w), rules.repair.output.description if plan(w).repaired else []),
        figures=lambda w: [plan(w).folder / f"figures/{name}.png" for name in figures_for(plan(w).traits)],
        captions=lambda w: [CAPTIONS / f"{name}.rst" for name in figures_for(plan(w).traits)],
    output:
        report=OUT / "report.html",
        summary=OUT / "summary.json",
        markdown=OUT / "summary.md",
        junit=OUT / "junit.xml",
    log:
        LOGS / "publish.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=2000,
        runtime=30,
    params:
        job=lambda w: params(
            w,
            "publish",
            *Dataset.model_fields,
            notes=plan(w).notes,
            skipped=plan(w).skipped,
        ),
    script:
        "../scripts/publish.py"
