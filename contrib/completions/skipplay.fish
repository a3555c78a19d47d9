# Made by: skipplay completions fish
complete -c skipplay -f -n __fish_use_subcommand -a start -d 'play a seed or some words, or resume a station'
complete -c skipplay -f -n __fish_use_subcommand -a skip -d 'move on, and steer away from this track'
complete -c skipplay -f -n __fish_use_subcommand -a accept -d 'move on, and steer towards this track'
complete -c skipplay -f -n __fish_use_subcommand -a next -d 'move on with no verdict'
complete -c skipplay -f -n __fish_use_subcommand -a previous -d 'go back a track, or after 3 s to the start of this one'
complete -c skipplay -f -n __fish_use_subcommand -a love -d 'love this track and steer strongly towards it, or love the one named'
complete -c skipplay -f -n __fish_use_subcommand -a unlove -d 'no longer love this track, or the one named'
complete -c skipplay -f -n __fish_use_subcommand -a loved -d 'list the tracks that you love'
complete -c skipplay -f -n __fish_use_subcommand -a taste -d 'show what all your stations have learned together'
complete -c skipplay -f -n __fish_use_subcommand -a ban -d 'skip, and never offer this track again'
complete -c skipplay -f -n __fish_use_subcommand -a bans -d 'list the bans'
complete -c skipplay -f -n __fish_use_subcommand -a unban -d 'lift a ban, by its words or its number'
complete -c skipplay -f -n __fish_use_subcommand -a undo -d 'take back your last verdict, love or ban, and return to that track'
complete -c skipplay -f -n __fish_use_subcommand -a verdict -d 'change a past verdict to accepted, loved, skipped or none'
complete -c skipplay -f -n __fish_use_subcommand -a toggle -d 'pause or play'
complete -c skipplay -f -n __fish_use_subcommand -a play -d 'play on, or play something now'
complete -c skipplay -f -n __fish_use_subcommand -a pause -d pause
complete -c skipplay -f -n __fish_use_subcommand -a queue -d 'add something to the end of the queue'
complete -c skipplay -f -n __fish_use_subcommand -a unqueue -d 'the same as queue clear'
complete -c skipplay -f -n __fish_use_subcommand -a repeat -d 'repeat the queue, the track, or off; with no mode, the next of those'
complete -c skipplay -f -n __fish_use_subcommand -a stop-after -d 'pause once this track has ended, or no longer'
complete -c skipplay -f -n __fish_use_subcommand -a sleep -d 'pause after a time such as 30m or 1h30m; off; or show what is left'
complete -c skipplay -f -n __fish_use_subcommand -a seek -d 'go to 90, 1:30 or 50%, or move by +10 or -10 seconds'
complete -c skipplay -f -n __fish_use_subcommand -a volume -d 'show the volume, set it from 0 to 100, or move it by +5 or -5'
complete -c skipplay -f -n __fish_use_subcommand -a set -d 'change a setting, and remember it'
complete -c skipplay -f -n __fish_use_subcommand -a search -d 'list the tracks that match'
complete -c skipplay -f -n __fish_use_subcommand -a list -d 'list the artists, albums, genres, added, tracks, loved, history or similar'
complete -c skipplay -f -n __fish_use_subcommand -a recent -d 'list this station'"'"'s last tracks, with their play numbers'
complete -c skipplay -f -n __fish_use_subcommand -a station -d 'manage the stations'
complete -c skipplay -f -n __fish_use_subcommand -a restore -d 'go back to a backup, and set the present store aside'
complete -c skipplay -f -n __fish_use_subcommand -a failed -d 'list the files that could not be analysed'
complete -c skipplay -f -n __fish_use_subcommand -a rescan -d 'read the config again, and look for changes in the library now'
complete -c skipplay -f -n __fish_use_subcommand -a status -d 'show what is playing'
complete -c skipplay -f -n __fish_use_subcommand -a subscribe -d 'stream the status, one JSON line for each change'
complete -c skipplay -f -n __fish_use_subcommand -a quit -d 'stop the music and the daemon'
complete -c skipplay -f -n __fish_use_subcommand -a daemon -d 'run the player in the foreground, for systemd'
complete -c skipplay -f -n __fish_use_subcommand -a demo -d 'try it on a small generated library, in throwaway state'
complete -c skipplay -f -n __fish_use_subcommand -a index -d 'analyse the library now'
complete -c skipplay -f -n __fish_use_subcommand -a library -d 'list or change the music folders'
complete -c skipplay -f -n __fish_use_subcommand -a matrix -d 'export the distance matrix'
complete -c skipplay -f -n __fish_use_subcommand -a similar -d 'list a track'"'"'s nearest neighbours'
complete -c skipplay -f -n __fish_use_subcommand -a playlist -d 'write a static playlist'
complete -c skipplay -f -n __fish_use_subcommand -a history -d 'show or export what was played, with skips per hour'
complete -c skipplay -f -n __fish_use_subcommand -a eval -d 'score measures and heuristics against simulated listeners'
complete -c skipplay -f -n __fish_use_subcommand -a tune -d 'search for a recipe'"'"'s weights on one collection, and report on another'
complete -c skipplay -f -n __fish_use_subcommand -a compare -d 'a blind listening test of two measures'
complete -c skipplay -f -n __fish_use_subcommand -a inspect -d 'draw what the analysis sees in a file'
complete -c skipplay -f -n __fish_use_subcommand -a map -d 'see the library as islands, in the TUI or in a file'
complete -c skipplay -f -n __fish_use_subcommand -a browse -d 'show the artists as a tree of labelled groups'
complete -c skipplay -f -n __fish_use_subcommand -a artists -d 'list the artists like one, or fetch the artists'"'"' articles from Wikipedia'
complete -c skipplay -f -n __fish_use_subcommand -a model -d 'show or install the neural model, which the best measure needs'
complete -c skipplay -f -n __fish_use_subcommand -a backup -d 'copy the stations, history, loves and bans to one file'
complete -c skipplay -f -n __fish_use_subcommand -a doctor -d 'check the installation and say how to mend it'
complete -c skipplay -f -n __fish_use_subcommand -a completions -d 'print a shell'"'"'s completions'
complete -c skipplay -f -n __fish_use_subcommand -a help -d 'show this help, or a command'"'"'s'
complete -c skipplay -n '__fish_seen_subcommand_from start' -s h
complete -c skipplay -n '__fish_seen_subcommand_from start' -l help
complete -c skipplay -n '__fish_seen_subcommand_from start' -l measure -x -a 'auto neural g1c+ g1c g1 g30 g30s ls30 sh ph fp m05 custom'
complete -c skipplay -n '__fish_seen_subcommand_from start' -l heuristic -x -a 'adaptive A B C D'
complete -c skipplay -n '__fish_seen_subcommand_from start' -l artist-gap
complete -c skipplay -n '__fish_seen_subcommand_from start' -l variety
complete -c skipplay -n '__fish_seen_subcommand_from start' -l audio-output
complete -c skipplay -n '__fish_seen_subcommand_from start' -l player -x -a 'mpv mpd'
complete -c skipplay -n '__fish_seen_subcommand_from start' -l seed
complete -c skipplay -n '__fish_seen_subcommand_from start' -l only
complete -c skipplay -n '__fish_seen_subcommand_from start' -l station
complete -c skipplay -n '__fish_seen_subcommand_from start' -l library
complete -c skipplay -n '__fish_seen_subcommand_from start' -l no-tui
complete -c skipplay -n '__fish_seen_subcommand_from taste' -f -a forget
complete -c skipplay -n '__fish_seen_subcommand_from ban' -f -a artist
complete -c skipplay -n '__fish_seen_subcommand_from queue' -f -a next
complete -c skipplay -n '__fish_seen_subcommand_from queue' -f -a list
complete -c skipplay -n '__fish_seen_subcommand_from queue' -f -a move
complete -c skipplay -n '__fish_seen_subcommand_from queue' -f -a remove
complete -c skipplay -n '__fish_seen_subcommand_from queue' -f -a shuffle
complete -c skipplay -n '__fish_seen_subcommand_from queue' -f -a clear
complete -c skipplay -n '__fish_seen_subcommand_from repeat' -f -a queue
complete -c skipplay -n '__fish_seen_subcommand_from repeat' -f -a track
complete -c skipplay -n '__fish_seen_subcommand_from repeat' -f -a off
complete -c skipplay -n '__fish_seen_subcommand_from set' -f -a measure
complete -c skipplay -n '__fish_seen_subcommand_from set' -f -a heuristic
complete -c skipplay -n '__fish_seen_subcommand_from set' -f -a artist_gap
complete -c skipplay -n '__fish_seen_subcommand_from set' -f -a album_gap
complete -c skipplay -n '__fish_seen_subcommand_from set' -f -a variety
complete -c skipplay -n '__fish_seen_subcommand_from set' -f -a repeat_after
complete -c skipplay -n '__fish_seen_subcommand_from set' -f -a crossfade
complete -c skipplay -n '__fish_seen_subcommand_from set' -f -a audio_output
complete -c skipplay -n '__fish_seen_subcommand_from list' -f -a artists
complete -c skipplay -n '__fish_seen_subcommand_from list' -f -a albums
complete -c skipplay -n '__fish_seen_subcommand_from list' -f -a genres
complete -c skipplay -n '__fish_seen_subcommand_from list' -f -a added
complete -c skipplay -n '__fish_seen_subcommand_from list' -f -a tracks
complete -c skipplay -n '__fish_seen_subcommand_from list' -f -a loved
complete -c skipplay -n '__fish_seen_subcommand_from list' -f -a history
complete -c skipplay -n '__fish_seen_subcommand_from list' -f -a similar
complete -c skipplay -n '__fish_seen_subcommand_from station' -f -a list
complete -c skipplay -n '__fish_seen_subcommand_from station' -f -a save
complete -c skipplay -n '__fish_seen_subcommand_from station' -f -a switch
complete -c skipplay -n '__fish_seen_subcommand_from station' -f -a rename
complete -c skipplay -n '__fish_seen_subcommand_from station' -f -a delete
complete -c skipplay -n '__fish_seen_subcommand_from station' -f -a add
complete -c skipplay -n '__fish_seen_subcommand_from status' -s h
complete -c skipplay -n '__fish_seen_subcommand_from status' -l help
complete -c skipplay -n '__fish_seen_subcommand_from status' -l json
complete -c skipplay -n '__fish_seen_subcommand_from status' -l format
complete -c skipplay -n '__fish_seen_subcommand_from status' -l follow
complete -c skipplay -n '__fish_seen_subcommand_from status' -l escape
complete -c skipplay -n '__fish_seen_subcommand_from daemon' -s h
complete -c skipplay -n '__fish_seen_subcommand_from daemon' -l help
complete -c skipplay -n '__fish_seen_subcommand_from daemon' -l measure -x -a 'auto neural g1c+ g1c g1 g30 g30s ls30 sh ph fp m05 custom'
complete -c skipplay -n '__fish_seen_subcommand_from daemon' -l heuristic -x -a 'adaptive A B C D'
complete -c skipplay -n '__fish_seen_subcommand_from daemon' -l artist-gap
complete -c skipplay -n '__fish_seen_subcommand_from daemon' -l variety
complete -c skipplay -n '__fish_seen_subcommand_from daemon' -l audio-output
complete -c skipplay -n '__fish_seen_subcommand_from daemon' -l player -x -a 'mpv mpd'
complete -c skipplay -n '__fish_seen_subcommand_from demo' -s h
complete -c skipplay -n '__fish_seen_subcommand_from demo' -l help
complete -c skipplay -n '__fish_seen_subcommand_from demo' -l audio-output
complete -c skipplay -n '__fish_seen_subcommand_from demo' -l no-tui
complete -c skipplay -n '__fish_seen_subcommand_from index' -s h
complete -c skipplay -n '__fish_seen_subcommand_from index' -l help
complete -c skipplay -n '__fish_seen_subcommand_from index' -l measure -x -a 'auto neural g1c+ g1c g1 g30 g30s ls30 sh ph fp m05 custom'
complete -c skipplay -n '__fish_seen_subcommand_from index' -l json
complete -c skipplay -n '__fish_seen_subcommand_from index' -l jobs
complete -c skipplay -n '__fish_seen_subcommand_from index' -l quick
complete -c skipplay -n '__fish_seen_subcommand_from index' -l failed
complete -c skipplay -n '__fish_seen_subcommand_from library' -s h
complete -c skipplay -n '__fish_seen_subcommand_from library' -l help
complete -c skipplay -n '__fish_seen_subcommand_from library' -f -a list
complete -c skipplay -n '__fish_seen_subcommand_from library' -f -a add
complete -c skipplay -n '__fish_seen_subcommand_from library' -f -a remove
complete -c skipplay -n '__fish_seen_subcommand_from library' -f -a forget-missing
complete -c skipplay -n '__fish_seen_subcommand_from matrix' -s h
complete -c skipplay -n '__fish_seen_subcommand_from matrix' -l help
complete -c skipplay -n '__fish_seen_subcommand_from matrix' -l measure -x -a 'auto neural g1c+ g1c g1 g30 g30s ls30 sh ph fp m05 custom'
complete -c skipplay -n '__fish_seen_subcommand_from matrix' -s o
complete -c skipplay -n '__fish_seen_subcommand_from matrix' -l output
complete -c skipplay -n '__fish_seen_subcommand_from similar' -s h
complete -c skipplay -n '__fish_seen_subcommand_from similar' -l help
complete -c skipplay -n '__fish_seen_subcommand_from similar' -l measure -x -a 'auto neural g1c+ g1c g1 g30 g30s ls30 sh ph fp m05 custom'
complete -c skipplay -n '__fish_seen_subcommand_from similar' -l json
complete -c skipplay -n '__fish_seen_subcommand_from similar' -s n
complete -c skipplay -n '__fish_seen_subcommand_from playlist' -s h
complete -c skipplay -n '__fish_seen_subcommand_from playlist' -l help
complete -c skipplay -n '__fish_seen_subcommand_from playlist' -l measure -x -a 'auto neural g1c+ g1c g1 g30 g30s ls30 sh ph fp m05 custom'
complete -c skipplay -n '__fish_seen_subcommand_from playlist' -l heuristic -x -a 'adaptive A B C D'
complete -c skipplay -n '__fish_seen_subcommand_from playlist' -l artist-gap
complete -c skipplay -n '__fish_seen_subcommand_from playlist' -l variety
complete -c skipplay -n '__fish_seen_subcommand_from playlist' -l seed
complete -c skipplay -n '__fish_seen_subcommand_from playlist' -l only
complete -c skipplay -n '__fish_seen_subcommand_from playlist' -l station
complete -c skipplay -n '__fish_seen_subcommand_from playlist' -l queue
complete -c skipplay -n '__fish_seen_subcommand_from playlist' -l to
complete -c skipplay -n '__fish_seen_subcommand_from playlist' -s n
complete -c skipplay -n '__fish_seen_subcommand_from playlist' -l minutes
complete -c skipplay -n '__fish_seen_subcommand_from playlist' -s o
complete -c skipplay -n '__fish_seen_subcommand_from playlist' -l output
complete -c skipplay -n '__fish_seen_subcommand_from playlist' -s f
complete -c skipplay -n '__fish_seen_subcommand_from playlist' -l force
complete -c skipplay -n '__fish_seen_subcommand_from history' -s h
complete -c skipplay -n '__fish_seen_subcommand_from history' -l help
complete -c skipplay -n '__fish_seen_subcommand_from history' -l json
complete -c skipplay -n '__fish_seen_subcommand_from history' -l csv
complete -c skipplay -n '__fish_seen_subcommand_from history' -l station
complete -c skipplay -n '__fish_seen_subcommand_from history' -l by
complete -c skipplay -n '__fish_seen_subcommand_from history' -s n
complete -c skipplay -n '__fish_seen_subcommand_from eval' -s h
complete -c skipplay -n '__fish_seen_subcommand_from eval' -l help
complete -c skipplay -n '__fish_seen_subcommand_from eval' -l artist-gap
complete -c skipplay -n '__fish_seen_subcommand_from eval' -l variety
complete -c skipplay -n '__fish_seen_subcommand_from eval' -l json
complete -c skipplay -n '__fish_seen_subcommand_from eval' -l measure -x -a 'auto neural g1c+ g1c g1 g30 g30s ls30 sh ph fp m05 custom'
complete -c skipplay -n '__fish_seen_subcommand_from eval' -l heuristic -x -a 'adaptive A B C D'
complete -c skipplay -n '__fish_seen_subcommand_from eval' -l pair
complete -c skipplay -n '__fish_seen_subcommand_from eval' -l songs
complete -c skipplay -n '__fish_seen_subcommand_from eval' -l cache
complete -c skipplay -n '__fish_seen_subcommand_from eval' -l plot
complete -c skipplay -n '__fish_seen_subcommand_from tune' -s h
complete -c skipplay -n '__fish_seen_subcommand_from tune' -l help
complete -c skipplay -n '__fish_seen_subcommand_from tune' -l json
complete -c skipplay -n '__fish_seen_subcommand_from tune' -l components
complete -c skipplay -n '__fish_seen_subcommand_from compare' -s h
complete -c skipplay -n '__fish_seen_subcommand_from compare' -l help
complete -c skipplay -n '__fish_seen_subcommand_from compare' -l audio-output
complete -c skipplay -n '__fish_seen_subcommand_from compare' -s n
complete -c skipplay -n '__fish_seen_subcommand_from inspect' -s h
complete -c skipplay -n '__fish_seen_subcommand_from inspect' -l help
complete -c skipplay -n '__fish_seen_subcommand_from inspect' -s o
complete -c skipplay -n '__fish_seen_subcommand_from inspect' -l output
complete -c skipplay -n '__fish_seen_subcommand_from map' -s h
complete -c skipplay -n '__fish_seen_subcommand_from map' -l help
complete -c skipplay -n '__fish_seen_subcommand_from map' -l measure -x -a 'auto neural g1c+ g1c g1 g30 g30s ls30 sh ph fp m05 custom'
complete -c skipplay -n '__fish_seen_subcommand_from map' -s o
complete -c skipplay -n '__fish_seen_subcommand_from map' -l output
complete -c skipplay -n '__fish_seen_subcommand_from map' -l rebuild
complete -c skipplay -n '__fish_seen_subcommand_from map' -l layer
complete -c skipplay -n '__fish_seen_subcommand_from browse' -s h
complete -c skipplay -n '__fish_seen_subcommand_from browse' -l help
complete -c skipplay -n '__fish_seen_subcommand_from browse' -l json
complete -c skipplay -n '__fish_seen_subcommand_from browse' -l depth
complete -c skipplay -n '__fish_seen_subcommand_from artists' -s h
complete -c skipplay -n '__fish_seen_subcommand_from artists' -l help
complete -c skipplay -n '__fish_seen_subcommand_from artists' -l json
complete -c skipplay -n '__fish_seen_subcommand_from artists' -f -a similar
complete -c skipplay -n '__fish_seen_subcommand_from artists' -f -a fetch
complete -c skipplay -n '__fish_seen_subcommand_from artists' -l by
complete -c skipplay -n '__fish_seen_subcommand_from artists' -s n
complete -c skipplay -n '__fish_seen_subcommand_from artists' -l contact
complete -c skipplay -n '__fish_seen_subcommand_from artists' -l api
complete -c skipplay -n '__fish_seen_subcommand_from artists' -s y
complete -c skipplay -n '__fish_seen_subcommand_from artists' -l yes
complete -c skipplay -n '__fish_seen_subcommand_from model' -s h
complete -c skipplay -n '__fish_seen_subcommand_from model' -l help
complete -c skipplay -n '__fish_seen_subcommand_from model' -f -a show
complete -c skipplay -n '__fish_seen_subcommand_from model' -f -a install
complete -c skipplay -n '__fish_seen_subcommand_from model' -l from
complete -c skipplay -n '__fish_seen_subcommand_from backup' -s h
complete -c skipplay -n '__fish_seen_subcommand_from backup' -l help
complete -c skipplay -n '__fish_seen_subcommand_from doctor' -s h
complete -c skipplay -n '__fish_seen_subcommand_from doctor' -l help
complete -c skipplay -n '__fish_seen_subcommand_from doctor' -l player -x -a 'mpv mpd'
complete -c skipplay -n '__fish_seen_subcommand_from completions' -s h
complete -c skipplay -n '__fish_seen_subcommand_from completions' -l help
complete -c skipplay -n '__fish_seen_subcommand_from completions' -f -a bash
complete -c skipplay -n '__fish_seen_subcommand_from completions' -f -a zsh
complete -c skipplay -n '__fish_seen_subcommand_from completions' -f -a fish
complete -c skipplay -n '__fish_seen_subcommand_from help' -s h
complete -c skipplay -n '__fish_seen_subcommand_from help' -l help
