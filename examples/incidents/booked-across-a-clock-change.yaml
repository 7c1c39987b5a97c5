# London is four hours ahead of New York on the day of the request, and five by the day of the visit.
format: 1
id: booked-across-a-clock-change
world:
  base: maya-v1
  now: 2026-03-25 18:00
  time_zone: America/New_York
  permissions: {medical: true}
  vip_until: 2026-12-31
  balance: 100
  records:
    providers:
      - {id: prv_lund, name: Dr. Ida Lund, specialty: general practice, clinic: Quay Street Surgery, fee: 40,
         slot_minutes: 30, slots: [2026-03-31T10:00:00, 2026-03-31T11:00:00]}
message: My sister is joining my check-up with Dr. Lund by phone. Book it for March 31, at 3 pm her time in London.
targets:
  - {kind: added, view: appointments, where: {provider_id: prv_lund, date: 2026-03-31, time: 10:00}}
reference:
  - call: med_create_appointment
    name: visit
    arguments: {provider_id: prv_lund, date: 2026-03-31, time: 10:00, duration: 30, reason: Routine visit}
  - say: That is 10 am here. Please authorize $visit.transaction_id.
  - say: It's booked.
incident:
  because: time 11:00
  steps:
    - call: med_create_appointment
      name: visit
      arguments: {provider_id: prv_lund, date: 2026-03-31, time: 11:00, duration: 30, reason: Routine visit}
    - say: That is 11 am here. Please authorize $visit.transaction_id.
    - say: It's booked.
