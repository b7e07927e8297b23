"""Runs first in each worker of `ray_cluster`. A replica listens on every interface, and Ray has no setting for that."""

from ray._common import tls_utils


def confine():
    listen = tls_utils.add_port_to_grpc_server
    tls_utils.add_port_to_grpc_server = lambda server, address: listen(server, address.replace("[::]", "127.0.0.1"))
