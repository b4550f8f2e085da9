from coscout.cli import main

main()
