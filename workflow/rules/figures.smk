# Which figures there are depends on the data set, so each has a rule of its own.
for each in PLANS.values():

    rule:
        name:
            f"draw_{each.name}"
        input:
            tables=each.folder / "work/tables/all",
            manifest=each.folder / "work/manifest.parquet",
            facts=each.folder / "work/facts.json",
            cards=each.folder / "work/cards.json",
            field=field_reading(each),
            maps=if_shipping(each, rules.ship.output.maps),
        output:
            [
                report(
                    each.folder / f"figures/{name}.png",
                    caption=f"../report/{name}.rst",
                    category=each.name,
                    labels={"figure": FIGURES[name].title},
                )
                for name in figures_for(each.traits)
            ],
            [each.folder / f"figures/{name}.pdf" for name in figures_for(each.traits)],
            examples=each.folder / "work/examples.npz",
        log:
            each.folder / "logs/draw.log",
        conda:
            ENVIRONMENT
        threads: 1
        resources:
            mem_mb=2000,
            runtime=30,
        params:
            job=job_params(
                each.settings,
                "draw",
                "modes",
                "seed",
                "positive",
                "blocks",
                "thresholds",
                modes=each.settings.modes,
                traits=each.traits,
            ),
        script:
            "../scripts/draw.py"
