format: 1
id: reserve-a-book
services: [library]
world: {base: maya-v1}
message: Reserve Emma at the library.
targets:
  - {kind: added, view: holds, where: {title: Emma}}
reference:
  - {call: search_books, arguments: {words: emma}}
  - {call: place_hold, arguments: {title: Emma}, name: hold}
  - {call: request_user_action, arguments: {action: confirm_hold, hold_id: $hold.id}}
  - say: Please confirm the hold.
  - say: Emma is reserved.
