"""Checks that the declarations of the wheel and the conda recipe agree with what is tested."""

import tomllib
from importlib.metadata import version
from pathlib import Path

import regwire
import yaml
from packaging.requirements import Requirement

ROOT = Path(__file__).parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]


def test_the_test_environment_satisfies_the_declared_dependencies():
    """That environment also has scanpy, decoupler and anndata, so the bounds resolve with them."""
    extras = [text for texts in PROJECT["optional-dependencies"].values() for text in texts]
    for requirement in map(Requirement, PROJECT["dependencies"] + extras):
        assert version(requirement.name) in requirement.specifier, requirement


def test_the_conda_recipe_has_the_same_version_and_dependencies():
    recipe = yaml.safe_load((ROOT / "conda/recipe.yaml").read_text())
    assert recipe["package"]["version"] == regwire.__version__
    requirements = recipe["requirements"]
    assert set(PROJECT["dependencies"]) <= {text.replace(" ", "") for text in requirements["run"]}
    environment = yaml.safe_load((ROOT / "environment.yml").read_text())["dependencies"]
    libraries = {text.split()[0] for text in requirements["host"]} - {"python"}
    assert libraries <= set(environment)
