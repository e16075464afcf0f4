from drej_core.cli import main

raise SystemExit(main())
