"""Checking what the Action is given against a pydantic model."""

from typing import TypeVar

from pydantic import BaseModel, ValidationError

Model = TypeVar("Model", bound=BaseModel)


def validate(model: type[Model], data: object) -> Model:
    """Raises ValueError with one clause for each fault, naming its field."""
    try:
        return model.model_validate(data)
    except ValidationError as error:
        faults = (f"`{'.'.join(map(str, each['loc']))}`: {each['msg']}" for each in error.errors())
        raise ValueError("; ".join(faults)) from error
