# Completes cairn's command line, with the bash-completion package. cairn says what may come next.
_cairn() {
    local cur prev words cword split reply i
    _init_completion -s -n : || return
    mapfile -t reply < <(command cairn __complete -- "${words[@]:1:cword}" 2>/dev/null)
    reply=("${reply[@]%%:*}")
    mapfile -t COMPREPLY < <(compgen -W "${reply[*]:1}" -- "$cur")
    case ${reply[0]-} in
    study) _filedir cairn ;;
    file) _filedir ;;
    folder) _filedir -d ;;
    rest)
        # COMP_WORDS is split at = and : too, so -- may have another place there.
        for ((i = 1; i < COMP_CWORD; i++)); do [[ ${COMP_WORDS[i]} == -- ]] && break; done
        _command_offset $((i + 1))
        ;;
    esac
    return 0
}

complete -F _cairn cairn
