from eyechart.command.app import main

main()
