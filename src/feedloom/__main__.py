from feedloom.cli.main import main

main()
