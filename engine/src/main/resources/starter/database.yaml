# yaml-language-server: $schema=schemas/config.json
# The operator's file: where the data is, and where alerts may go.
# Write secrets as ${VARIABLE} or ${file:PATH}.

# Who hears that a source, a destination or a rule file is broken.
operators: [platform-oncall]

sources:
  warehouse:
SOURCE

destinations:
  # These two print each notification. Change their type, and the rules stay as they are.
  data-oncall:
    type: log
  platform-oncall:
    type: log
