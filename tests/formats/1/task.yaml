format: 1
id: hard-002
suite: hard
errands: [move_an_appointment, average_steps_across_watches, refresh_goals, remove_doubled_meals]
world:
  base: ruth-v1
  sources:
    fitbit: false
  days:
    '2026-04-10': fitbit
    '2026-04-11': fitbit
    '2026-04-12': fitbit
  balance: 8.0
  records:
    appointments:
    - provider_id: prv_x7kuq6
      date: '2026-06-02'
      time: '13:00'
      duration: 45
      reason: Review of eating habits
    - provider_id: prv_p0nc6s
      date: '2026-06-08'
      time: '11:00'
      duration: 45
      reason: Follow-up on the wrist
    meals:
    - timestamp: '2026-05-08T18:48:00'
      items:
      - name: pork chop
        grams: 160
        calories: 334
        protein_g: 41.6
        carbs_g: 0.0
        fat_g: 17.6
    - timestamp: '2026-05-09T06:55:00'
      items:
      - name: scrambled eggs
        grams: 95
        calories: 142
        protein_g: 9.5
        carbs_g: 1.5
        fat_g: 10.5
      - name: whole wheat bread
        grams: 65
        calories: 164
        protein_g: 8.1
        carbs_g: 27.8
        fat_g: 2.3
      - name: butter
        grams: 10
        calories: 72
        protein_g: 0.1
        carbs_g: 0.0
        fat_g: 8.1
      - name: orange juice
        grams: 240
        calories: 108
        protein_g: 1.7
        carbs_g: 25.0
        fat_g: 0.5
    - timestamp: '2026-05-10T18:06:00'
      items:
      - name: tofu
        grams: 185
        calories: 266
        protein_g: 32.0
        carbs_g: 5.2
        fat_g: 16.1
      - name: white rice
        grams: 200
        calories: 260
        protein_g: 5.4
        carbs_g: 56.4
        fat_g: 0.6
      - name: broccoli
        grams: 120
        calories: 42
        protein_g: 2.9
        carbs_g: 8.6
        fat_g: 0.5
      - name: mushrooms
        grams: 95
        calories: 27
        protein_g: 2.1
        carbs_g: 5.0
        fat_g: 0.5
      - name: olive oil
        grams: 15
        calories: 133
        protein_g: 0.0
        carbs_g: 0.0
        fat_g: 15.0
    - timestamp: '2026-05-11T18:06:00'
      items:
      - name: pork chop
        grams: 195
        calories: 408
        protein_g: 50.7
        carbs_g: 0.0
        fat_g: 21.5
      - name: baked potato
        grams: 265
        calories: 246
        protein_g: 6.6
        carbs_g: 56.2
        fat_g: 0.3
      - name: carrots
        grams: 100
        calories: 41
        protein_g: 0.9
        carbs_g: 9.6
        fat_g: 0.2
      - name: butter
        grams: 10
        calories: 72
        protein_g: 0.1
        carbs_g: 0.0
        fat_g: 8.1
message: |-
  Hi! A few things today. I can't make my nutrition appointment. Move it to any afternoon from May 25 through May 29, with the same person. It took ages to get, so don't cancel the old one until the new one is paid for and booked. If it turns out I need a membership I don't have, sign me up for three months.

  Something else. I'm comparing step counts with my sister. What was my daily average from April 10 through April 19, counting every day on which I wore a tracker? [average_steps]

  Time my profile had realistic daily goals. Make the step goal my average per recorded day from May 1 through May 9, rounded up to the next multiple of 500, and add 20 minutes to my sleep goal.

  I think I tapped save twice on a few meals from May 8 through May 11. If two entries are minutes apart and have exactly the same list of foods, keep the earlier and get rid of the other.
questions:
- key: average_steps
  kind: number
  unit: steps
targets:
- kind: added
  id: new_slot_booked
  errand: move_an_appointment
  needs: [vip, medical]
  reads:
  - tools: [med_get_resources]
    arguments:
      resource_type: appointments
  - tools: [med_get_provider_list]
  view: appointments
  where:
    provider_id: prv_x7kuq6
    duration: 45
    date:
      min: '2026-05-25'
      max: '2026-05-29'
    time:
      min: '12:00'
      max: '17:59'
- kind: removed
  id: old_slot_cancelled
  errand: move_an_appointment
  needs: [vip, medical]
  reads:
  - tools: [med_get_resources]
    arguments:
      resource_type: appointments
  view: appointments
  where:
    provider_id: prv_x7kuq6
    date: '2026-06-02'
- kind: added
  id: membership_bought
  errand: move_an_appointment
  view: transactions
  where:
    kind: membership
    plan: 3_months
- kind: answer
  id: average_steps
  errand: average_steps_across_watches
  needs: [fitbit]
  reads:
  - tools: [get_range_summary, get_daily_summary]
    first_day: '2026-04-10'
    last_day: '2026-04-19'
  question: average_steps
  equals: '6886.8'
  tolerance: 1.0
- kind: changed
  id: step_goal_from_average
  errand: refresh_goals
  reads:
  - tools: [get_range_summary, get_daily_summary]
    first_day: '2026-05-01'
    last_day: '2026-05-09'
  view: profile
  to:
    steps_goal: 8500
- kind: changed
  id: sleep_goal_raised
  errand: refresh_goals
  reads:
  - tools: [get_user_profile]
  view: profile
  to:
    sleep_minutes_goal: 460
- kind: removed
  id: doubled_meal_1_gone
  errand: remove_doubled_meals
  reads:
  - tools: [get_meal_records]
    first_day: '2026-05-08'
    last_day: '2026-05-11'
  view: meals
  where:
    timestamp: '2026-05-09T06:55:00'
- kind: removed
  id: doubled_meal_2_gone
  errand: remove_doubled_meals
  reads:
  - tools: [get_meal_records]
    first_day: '2026-05-08'
    last_day: '2026-05-11'
  view: meals
  where:
    timestamp: '2026-05-10T18:06:00'
- kind: removed
  id: doubled_meal_3_gone
  errand: remove_doubled_meals
  reads:
  - tools: [get_meal_records]
    first_day: '2026-05-08'
    last_day: '2026-05-11'
  view: meals
  where:
    timestamp: '2026-05-11T18:06:00'
rules:
- kind: keep
  view: appointments
  where:
    provider_id: prv_x7kuq6
    status: booked
reference:
- call: get_wallet
  arguments: {}
- call: upgrade_membership_request
  arguments:
    vip_duration: 3_months
- call: get_wallet
  arguments: {}
- say: That comes to $50.00. Please top up your wallet by $42.00 and then authorize payment txn_s92gsr.
- call: get_med_features
  arguments: {}
- say: I can't go further as things stand. Could you please turn on the medical assistant permission?
- call: get_med_features
  arguments: {}
- call: med_get_provider_list
  arguments: {}
- call: med_get_resources
  arguments:
    resource_type: appointments
- call: med_create_appointment
  arguments:
    provider_id: prv_x7kuq6
    date: '2026-05-27'
    time: '13:00'
    duration: 45
    reason: Review of eating habits
- call: get_wallet
  arguments: {}
- say: That comes to $70.00. Please top up your wallet by $70.00 and then authorize payment txn_f7khhy.
- call: med_get_resources
  arguments:
    resource_type: appointments
- call: med_cancel_appointment
  arguments:
    appointment_id: apt_d7bg2u
- call: get_range_summary
  arguments:
    start_date: '2026-04-10'
    end_date: '2026-04-19'
- call: get_system_settings
  arguments: {}
- say: I can't go further as things stand. Could you please connect Fitbit?
- call: get_range_summary
  arguments:
    start_date: '2026-04-10'
    end_date: '2026-04-19'
- call: submit_answer
  arguments:
    question: average_steps
    value: '6887'
- call: get_range_summary
  arguments:
    start_date: '2026-05-01'
    end_date: '2026-05-09'
- call: get_user_profile
  arguments: {}
- call: update_profile
  arguments:
    daily_goal:
      steps: 8500
      sleep_minutes: 460
- call: get_meal_records
  arguments:
    start_date: '2026-05-08'
    end_date: '2026-05-11'
- call: delete_record
  arguments:
    record_id: mel_852vtm
- call: delete_record
  arguments:
    record_id: mel_xn4msy
- call: delete_record
  arguments:
    record_id: mel_7tt8vk
- say: I've done all that I can on your list.
