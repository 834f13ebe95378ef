# For `buf lint` in .ci/lint, and `buf breaking` in tests/compat.
version: v2
lint:
  use:
    - COMMENT_ENUM
    - COMMENT_FIELD
    - COMMENT_MESSAGE
    - COMMENT_ONEOF
    - COMMENT_RPC
    - COMMENT_SERVICE
breaking:
  use:
    - FILE
