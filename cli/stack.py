"""A deployed stage, as seen from the operator's machine. The names follow serverless.yml."""

import re
from functools import cached_property
from typing import Any

from botocore.exceptions import ClientError

from infra import aws
from infra.parameters import read_secrets
from infra.settings import Settings, api_url
from infra.variables import SettingError


def stack_region() -> str:
    """AWS_REGION, AWS_DEFAULT_REGION, the profile's region or us-east-1, in that order."""
    region = aws.region() or aws.session().get_config_variable("region") or "us-east-1"
    if not re.fullmatch(r"[a-z]+(-[a-z]+)+-\d+", region):
        raise SettingError(f"AWS_REGION is {region!r}. Set it to a region's code, like eu-west-1.")
    return str(region)


class Stack:
    def __init__(self, name: str) -> None:
        self.name = self.table = name
        self.parameter = f"/{name}/token"

    @cached_property
    def outputs(self) -> dict[str, str]:
        """Empty until the stack has been deployed."""
        stacks = self._ask("describe_stacks").get("Stacks", [{}])
        return {out["OutputKey"]: out["OutputValue"] for out in stacks[0].get("Outputs", [])}

    @property
    def webhook_url(self) -> str | None:
        return self.outputs.get("WebhookLambdaFunctionUrl")

    @property
    def page_url(self) -> str:
        """Empty if the stack has no live table."""
        return self.outputs.get("PageUrl", "")

    def require_webhook_url(self) -> str:
        if self.webhook_url is None:
            raise SettingError(
                f"There is no stack {self.name} in {stack_region()}. "
                "Check the stage, AWS_REGION and AWS_PROFILE, or run `make deploy`."
            )
        return self.webhook_url

    def settings(self) -> Settings:
        """With the token and addresses that the functions use, whatever the environment holds."""
        if (stored := read_secrets(self.parameter)) is None:
            raise SettingError(
                f"The token is missing from Parameter Store ({self.parameter}). Deploy again."
            )
        return Settings(
            stored.token,
            stored.webhook_secret,
            api_url(),
            page_url=self.page_url,
            socket_url=self.outputs.get("SocketUrl", ""),
            operator=int(self.outputs.get("Operator", 0)),
        )

    def has_kept_table(self) -> bool:
        """Whether the table exists outside the stack, as it does once `prod` has been removed."""
        dynamodb = aws.client("dynamodb")
        try:
            dynamodb.describe_table(TableName=self.table)
        except dynamodb.exceptions.ResourceNotFoundException:
            return False
        resources = self._ask("describe_stack_resources").get("StackResources", [])
        return all(resource["LogicalResourceId"] != "Table" for resource in resources)

    def _ask(self, operation: str) -> Any:
        try:
            return getattr(aws.client("cloudformation"), operation)(StackName=self.name)
        except ClientError as error:
            # CloudFormation has no code of its own for a missing stack.
            if "does not exist" in str(error):
                return {}
            raise
