from mtrain_markup.cli.main import main

raise SystemExit(main())
