"""The schema of a config file, for editors: python -m eyechart.settings.schema"""

from typing import Any

import yaml
from pydantic.json_schema import GenerateJsonSchema

from eyechart.settings.sections import Config, Settings


class _Untitled(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


def schema_text() -> str:
    schema = Config.model_json_schema(schema_generator=_Untitled)
    shared = {name: {"$ref": f"#/properties/{name}"} for name in Settings.model_fields}
    schema["$defs"]["Dataset"]["properties"] |= shared
    text = yaml.safe_dump({"$schema": _Untitled.schema_dialect, **schema}, default_flow_style=None, width=110)
    return f"# Written by `make schema` from eyechart/settings/sections.py.\n{text}"


if __name__ == "__main__":
    print(schema_text(), end="")
