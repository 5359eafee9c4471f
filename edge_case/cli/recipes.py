"""Read the TOML files in which users keep their export and training settings."""

import tomllib
from pathlib import Path
from typing import TypeVar

from edge_case.runtime.errors import InvalidInput, storage_errors
from edge_case.runtime.storage.schema import Record

R = TypeVar("R", bound=Record)


def read_recipe(path: Path | None, defaults: R, **options: object) -> R:
    """`defaults`, changed by the file if there is one, then by the options that are not None."""
    recipe = defaults
    if path is not None:
        try:
            with storage_errors("read the recipe", path):
                recipe = recipe.changed(**tomllib.loads(path.read_text(encoding="utf-8-sig")))
        except UnicodeDecodeError as error:
            raise InvalidInput(f"{path} is not UTF-8, which TOML must be. Save it so.") from error
        except tomllib.TOMLDecodeError as error:
            raise InvalidInput(f"{path} is not valid TOML: {error}.") from error
        except InvalidInput as error:
            keys = ", ".join(type(defaults).model_fields)
            raise InvalidInput(f"In {path}, {error} A recipe's keys are: {keys}.") from error
    return recipe.changed(**{key: value for key, value in options.items() if value is not None})
