# At api.slack.com/apps, choose "Create New App" and "From a manifest". Each Belfry installation needs its own app.
display_information:
  name: Belfry
  description: Alerts about data pipelines, with buttons to answer them
features:
  bot_user:
    display_name: Belfry
    always_online: true
oauth_config:
  scopes:
    bot:
      - chat:write         # messages
      - files:write        # charts
      - users:read         # who pressed a button, and whether they are a guest
      - users:read.email   # for teams that list addresses
      - usergroups:read    # for teams that list a user group
settings:
  socket_mode_enabled: true
  interactivity:
    is_enabled: true
  org_deploy_enabled: false
  token_rotation_enabled: false
