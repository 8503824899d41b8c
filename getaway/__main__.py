from getaway.cli import main

main()
