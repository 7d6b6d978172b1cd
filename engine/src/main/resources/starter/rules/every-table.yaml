# yaml-language-server: $schema=../schemas/rules.json
monitors:
  - name: every-table
    # Which tables: globs over schema.table. New tables join by themselves.
    which:
      tables: ["*.*"]
      except: ["*.tmp_*"]
    # What is wrong: a missed load, lost rows, or a dropped or retyped column.
    what:
      watch: [freshness, volume, schema]
    # Who is told: a destination of belfry.yaml.
    who: [data-oncall]
