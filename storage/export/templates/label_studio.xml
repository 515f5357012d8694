<View>
  <View style="color: gray"><Text name="previous" value="$previous"/></View>
  <Header size="5" value="1. The cue, and the words that it negates"/>
  <Labels name="cue_and_scope" toName="text">
    <Label value="CUE" background="#d73027" hint="the word that negates"/>
    <Label value="SCOPE" background="#4575b4" hint="the statement that is negated, without the cue"/>
  </Labels>
  <Text name="text" value="$text"/>
  <View style="color: gray"><Text name="next" value="$next"/></View>
  <Header size="5" value="Kind of cue. If it negates no verb here, choose none and submit"/>
  <Choices name="cue_kind" toName="text" choice="single-radio" showInline="true" required="true">
    {% for kind in cue_kinds %}
    <Choice value="{{ kind }}"/>
    {% endfor %}
  </Choices>

  <Header size="5" value="2. The negated verb and its roles"/>
  <Labels name="roles" toName="roles_text">
    {% for label in roles %}
    <Label value="{{ label }}" hint="{{ glossary.role_meaning(label) }}"/>
    {% endfor %}
  </Labels>
  <Text name="roles_text" value="$text"/>

  <Header size="5" value="3. The focus: mark the verb or one role, or any word of it"/>
  <Labels name="focus" toName="focus_text">
    <Label value="FOCUS" background="#fdae61" hint="the part that is really denied"/>
  </Labels>
  <Text name="focus_text" value="$text"/>

  <Header size="5" value="4. Mood"/>
  <Choices name="mood" toName="text" choice="single-radio" showInline="true">
    {% for mood in moods %}
    <Choice value="{{ mood }}"/>
    {% endfor %}
  </Choices>

  <Header size="5" value="5. Who says so, in the words of the three sentences. Empty for the writer"/>
  <TextArea name="speaker" toName="text" maxSubmissions="1" editable="true"/>
  <Header size="5" value="6. What holds instead, in the words of the three sentences. Mostly empty"/>
  <TextArea name="instead" toName="text" maxSubmissions="1" editable="true"/>
  <Header size="5" value="7. The affirmative sentence that is implied, if any, and its kind"/>
  <TextArea name="alternative" toName="text" maxSubmissions="1" editable="true"/>
  <Choices name="alternative_kind" toName="text" choice="single-radio" showInline="true">
    {% for kind, meaning in glossary.KINDS.items() if kind != "none" %}
    <Choice value="{{ kind }}" hint="{{ meaning }}"/>
    {% endfor %}
  </Choices>
</View>
