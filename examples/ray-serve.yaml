# Recognition and speech for any number of call servers. See docs/scaling.md.
#
#   serve run examples/ray-serve.yaml
#   RINGBACK_RAY_URL=http://127.0.0.1:8100 ringback serve
#
# The proxy checks no key, so give it only an address that is private.
http_options: {host: 127.0.0.1, port: 8100}
logging_config: {enable_access_log: false}

applications:
  - name: recognise
    route_prefix: /recognise
    import_path: ringback.engines.ray_serve:recogniser
    args: {model: openai/whisper-base, batch: 1}  # on a GPU, try batch: 8
    deployments:
      - name: Recogniser
        num_replicas: 2
        ray_actor_options: {num_cpus: 2, num_gpus: 0}  # num_gpus: 0.25 puts four replicas on a GPU

  # Leave this one out if the call servers have RINGBACK_WHISPER_RECHECK=off.
  - name: recheck
    route_prefix: /recheck
    import_path: ringback.engines.ray_serve:recogniser
    args: {model: openai/whisper-small, batch: 1}
    deployments:
      - name: Recogniser
        num_replicas: 1
        ray_actor_options: {num_cpus: 2, num_gpus: 0}

  - name: speak
    route_prefix: /speak
    import_path: ringback.engines.ray_serve:speaker
    args: {}  # agent: /srv/agent.yaml names the call servers' agents. The default is RINGBACK_AGENT, or the demo.
    deployments:
      - name: Speaker
        num_replicas: 2
        ray_actor_options: {num_cpus: 1, num_gpus: 0}  # Chatterbox needs a share of a GPU
