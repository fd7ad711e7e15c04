# await COMMAND...: tries it until it succeeds, for a minute or so.
await() {
    for _ in $(seq 600); do
        "$@" && return
        sleep 0.1
    done
    echo "gave up waiting for: $*" >&2
    return 1
}

queue_empty() {
    [ -z "$(squeue -h)" ]
}
