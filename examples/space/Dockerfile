FROM python:3.12-slim

# The Hub runs a Space as user 1000.
RUN useradd --create-home --uid 1000 user
COPY *.whl /wheels/
RUN pip install --no-cache-dir "$(ls /wheels/*.whl)[app]"
USER user
WORKDIR /home/user

# The Space's own visibility says who gets in. A secret named DOMAINLENS_PASSWORD adds a password.
CMD ["domainlens", "app", "--host", "0.0.0.0", "--port", "7860", "--no-password"]
