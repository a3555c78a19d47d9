# Made by: skipplay completions bash
_skipplay() {
    local offered=
    case "$COMP_CWORD:${COMP_WORDS[1]}:$3" in
        1:*) offered="start skip accept next previous love unlove loved taste ban bans unban undo verdict toggle play pause queue unqueue repeat stop-after sleep seek volume set search list recent station restore failed rescan status subscribe quit daemon demo index library matrix similar playlist history eval tune compare inspect map browse artists model backup doctor completions help" ;;
        *:--measure) offered="auto neural g1c+ g1c g1 g30 g30s ls30 sh ph fp m05 custom" ;;
        *:measure) offered="auto neural g1c+ g1c g1 g30 g30s ls30 sh ph fp m05 custom" ;;
        *:--heuristic) offered="adaptive A B C D" ;;
        *:heuristic) offered="adaptive A B C D" ;;
        *:--player) offered="mpv mpd" ;;
        *:player) offered="mpv mpd" ;;
        *:start:*) offered="-h --help --measure --heuristic --artist-gap --variety --audio-output --player --seed --only --station --library --no-tui" ;;
        *:taste:*) offered="forget" ;;
        *:ban:*) offered="artist" ;;
        *:queue:*) offered="next list move remove shuffle clear" ;;
        *:repeat:*) offered="queue track off" ;;
        *:set:*) offered="measure heuristic artist_gap album_gap variety repeat_after crossfade audio_output" ;;
        *:list:*) offered="artists albums genres added tracks loved history similar" ;;
        *:station:*) offered="list save switch rename delete add" ;;
        *:status:*) offered="-h --help --json --format --follow --escape" ;;
        *:daemon:*) offered="-h --help --measure --heuristic --artist-gap --variety --audio-output --player" ;;
        *:demo:*) offered="-h --help --audio-output --no-tui" ;;
        *:index:*) offered="-h --help --measure --json --jobs --quick --failed" ;;
        *:library:*) offered="-h --help list add remove forget-missing" ;;
        *:matrix:*) offered="-h --help --measure -o --output" ;;
        *:similar:*) offered="-h --help --measure --json -n" ;;
        *:playlist:*) offered="-h --help --measure --heuristic --artist-gap --variety --seed --only --station --queue --to -n --minutes -o --output -f --force" ;;
        *:history:*) offered="-h --help --json --csv --station --by -n" ;;
        *:eval:*) offered="-h --help --artist-gap --variety --json --measure --heuristic --pair --songs --cache --plot" ;;
        *:tune:*) offered="-h --help --json --components" ;;
        *:compare:*) offered="-h --help --audio-output -n" ;;
        *:inspect:*) offered="-h --help -o --output" ;;
        *:map:*) offered="-h --help --measure -o --output --rebuild --layer" ;;
        *:browse:*) offered="-h --help --json --depth" ;;
        *:artists:*) offered="-h --help --json similar fetch --by -n --contact --api -y --yes" ;;
        *:model:*) offered="-h --help show install --from" ;;
        *:backup:*) offered="-h --help" ;;
        *:doctor:*) offered="-h --help --player" ;;
        *:completions:*) offered="-h --help bash zsh fish" ;;
        *:help:*) offered="-h --help" ;;
    esac
    [[ $2 == -* ]] || offered=${offered%%-h *}  # options only after a dash, so that file names complete
    COMPREPLY=($(compgen -W "$offered" -- "$2"))
}
complete -o default -F _skipplay skipplay
