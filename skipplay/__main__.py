from skipplay.cli import main

main()
