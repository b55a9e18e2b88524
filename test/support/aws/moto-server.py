"""Runs moto on loopback and prints its port. It adds the CloudFormation types that the stack needs and moto lacks."""

import functools
import json
import logging
import os
import secrets
import warnings

from moto.cloudformation.models import Stack, cloudformation_backends
from moto.cloudformation.parsing import OutputMap, clean_json
from moto.core import DEFAULT_ACCOUNT_ID
from moto.core.common_models import CloudFormationModel
from moto.core.config import default_user_config
from moto.events.models import EventBus
from moto.moto_server.werkzeug_app import DomainDispatcherApplication, create_backend_app
from moto.secretsmanager.models import secretsmanager_backends
from moto.sqs.models import Queue
from werkzeug.serving import make_server

# moto would run functions in Docker. The tests poll the queues and run the functions themselves.
default_user_config["lambda"]["use_docker"] = False
Queue.lambda_event_source_mappings = property(lambda self: {}, lambda self, value: None)

EventBus.physical_resource_id = property(lambda self: self.name)


@functools.cache
def outputs_of(stack, template):
    """moto asks many times for one answer, and parsing is slow."""
    return OutputMap(stack.resource_map, stack.parse_template(template), stack.stack_id)


# moto reads a stack's outputs before its change set has given it a template, and never again.
Stack.output_map = property(lambda self: outputs_of(self, self.template or "{}"), lambda self, value: None)


def resource_type(name, create):
    """Teaches moto a type. `create` returns the attributes that Fn::GetAtt may ask for."""

    class Model(CloudFormationModel):
        __module__ = "moto.cloudformation"  # moto files each model under the service that this names.

        def __init__(self, physical_id, attributes):
            self.physical_resource_id = physical_id
            self.get_cfn_attribute = attributes.__getitem__

        cloudformation_type = staticmethod(lambda: name)
        cloudformation_name_type = staticmethod(lambda: "Name")
        has_cfn_attr = staticmethod(lambda attribute: True)

        @classmethod
        def create_from_cloudformation_json(cls, resource_name, resource, account_id, region_name, **_):
            return cls(resource_name, create(resource["Properties"], account_id, region_name))

    return Model


def create_secret(properties, account_id, region_name):
    generate = properties.get("GenerateSecretString")
    value = secrets.token_hex(generate["PasswordLength"] // 2) if generate else properties.get("SecretString")
    backend = secretsmanager_backends[account_id][region_name]
    backend.create_secret(properties["Name"], value, None, None, None, None, None, [], False)
    return {}


# moto finds its models among the live subclasses, so something must hold on to these.
MODELS = [
    resource_type("AWS::SecretsManager::Secret", create_secret),
    resource_type("AWS::ApiGatewayV2::Api", lambda *_: {"ApiEndpoint": os.environ["API_ENDPOINT"]}),
    resource_type("AWS::Lambda::Url", lambda *_: {"FunctionUrl": os.environ["FUNCTION_URL"]}),
]

moto = DomainDispatcherApplication(create_backend_app)


def resolved_template(name):
    """The stack's template with every reference replaced by its value."""
    stack = cloudformation_backends[DEFAULT_ACCOUNT_ID]["us-east-1"].get_stack(name)
    template = clean_json(stack.parse_template(stack.template), stack.resource_map)
    for logical_id, resource in template["Resources"].items():
        resource["PhysicalId"] = getattr(stack.resource_map[logical_id], "physical_resource_id", None)
    return template


def app(environ, start_response):
    path = environ["PATH_INFO"]
    if path.startswith("/resolved/"):
        answer = resolved_template(path.split("/")[2])
    elif path.startswith("/2016-08-19/account-settings"):
        # moto lacks Lambda's GetAccountSettings. This is the quota of a new account.
        answer = {"AccountLimit": {"ConcurrentExecutions": 10, "UnreservedConcurrentExecutions": 10}}
    else:
        return moto(environ, start_response)
    start_response("200 OK", [("content-type", "application/json")])
    return [json.dumps(answer, default=str).encode()]


# It warns of each type that it skips.
logging.disable(logging.WARNING)
warnings.simplefilter("ignore")
# With threads, moto lets two conditional writes both win.
server = make_server("127.0.0.1", 0, app, threaded=False)
print(server.port, flush=True)
server.serve_forever()
