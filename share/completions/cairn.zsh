#compdef cairn
# cairn says what may come next.

local -a lines=("${(@f)$(command cairn __complete -- "${(@Q)words[2,CURRENT]}" 2>/dev/null)}")
local -a offered=("${(@)lines[2,-1]}")
local end=${words[(i)--]} matches=$compstate[nmatches]
if [[ $lines[1] == rest ]]; then
    shift $end words
    ((CURRENT -= end))
    _normal
    return
fi
compset -P 1 '--*='
((${#offered})) && _describe cairn offered
case $lines[1] in
study) _files -g '*.cairn(-.)' ;;
file) _files ;;
folder) _files -/ ;;
esac
((compstate[nmatches] > matches))
