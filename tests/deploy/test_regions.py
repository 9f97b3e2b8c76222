from unittest.mock import Mock

import pytest
from botocore.exceptions import ClientError
from cfnlint.helpers import REGIONS
from cfnlint.schema import PROVIDER_SCHEMA_MANAGER

from cli.stack import Stack
from deploy.steps import WITHOUT_FUNCTION_URLS, prepare
from infra import aws
from infra.variables import SettingError


def test_the_list_agrees_with_cloudformations_schemas():
    types = PROVIDER_SCHEMA_MANAGER.get_resource_types
    lacking = {region for region in REGIONS if "AWS::Lambda::Url" not in types(region)}
    assert {region for region in lacking if "iso" not in region} == set(WITHOUT_FUNCTION_URLS)
    assert not lacking & set(WITHOUT_FUNCTION_URLS.values())


def test_such_a_region_is_refused_before_the_stack_is_looked_at(monkeypatch):
    monkeypatch.setenv("AWS_REGION", "me-central-1")
    with pytest.raises(SettingError, match="such as eu-central-1"):
        prepare(None, force=False)


def test_a_region_that_the_list_lacks_is_refused_as_clearly(monkeypatch):
    """The words are those that eu-south-2 has been reported to give."""
    error = {
        "Code": "AccessDeniedException",
        "Message": "Unable to determine service/operation name",
    }
    lambda_ = Mock(**{"get_function_url_config.side_effect": ClientError({"Error": error}, "Get")})
    monkeypatch.setattr(aws, "client", {"lambda": lambda_}.get)
    monkeypatch.setenv("AWS_REGION", "eu-south-2")
    with pytest.raises(SettingError, match="eu-south-2 has no Lambda Function URLs"):
        prepare(Stack("sixtakes-prod"), force=False)
